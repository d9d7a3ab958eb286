import java.util.Arrays;
import java.util.Random;

public class NthSmallestTest {
    public static void main(String[] args) {
        Random random = new Random(9);
        for (int round = 0; round < 80; round++) {
            int[] values = random.ints(1 + round % 14, -3, 2 + round / 4).toArray();
            int[] sorted = Arrays.stream(values).sorted().toArray();
            for (int rank = 0; rank < values.length; rank++) {
                int selected = NthSmallest.select(values.clone(), rank);
                if (selected != sorted[rank]) {
                    throw new AssertionError("select(" + Arrays.toString(values) + ", " + rank + ") gave " + selected);
                }
            }
        }
    }
}
