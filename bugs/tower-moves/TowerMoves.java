import java.util.ArrayList;
import java.util.List;

public class TowerMoves {
    private final List<String> moves = new ArrayList<>();

    public static List<String> solve(int discs) {
        TowerMoves tower = new TowerMoves();
        tower.carry(discs, "A", "C", "B");
        return tower.moves;
    }

    private void carry(int discs, String from, String to, String spare) {
        if (discs == 0) {
            return;
        }
        carry(discs - 1, from, spare, to);
        moves.add(from + to);
        carry(discs - 1, spare, to, spare);
    }
}
