import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

public class TowerMovesTest {
    public static void main(String[] args) {
        for (int discs = 0; discs <= 8; discs++) {
            List<String> moves = TowerMoves.solve(discs);
            if (moves.size() != (1 << discs) - 1 || !carriesTheTower(discs, moves)) {
                throw new AssertionError("solve(" + discs + ") gave " + moves);
            }
        }
    }

    private static boolean carriesTheTower(int discs, List<String> moves) {
        List<Deque<Integer>> pegs = List.of(new ArrayDeque<>(), new ArrayDeque<>(), new ArrayDeque<>());
        for (int size = discs; size > 0; size--) {
            pegs.get(0).push(size);
        }
        for (String move : moves) {
            if (!move.matches("[ABC]{2}")) {
                return false;
            }
            Integer disc = pegs.get(move.charAt(0) - 'A').poll();
            Deque<Integer> target = pegs.get(move.charAt(1) - 'A');
            if (disc == null || !target.isEmpty() && target.peek() < disc) {
                return false;
            }
            target.push(disc);
        }
        return pegs.get(2).size() == discs;
    }
}
