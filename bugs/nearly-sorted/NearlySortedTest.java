import java.util.Arrays;
import java.util.Random;

public class NearlySortedTest {
    public static void main(String[] args) {
        Random random = new Random(8);
        for (int length = 0; length <= 12; length++) {
            for (int reach = 0; reach <= 14; reach++) {
                int[] expected = random.ints(length, -40, 40).sorted().toArray();
                int[] values = reverseBlocks(expected, reach + 1);
                String call = "sort(" + Arrays.toString(values) + ", " + reach + ")";
                NearlySorted.sort(values, reach);
                if (!Arrays.equals(values, expected)) {
                    throw new AssertionError(call + " left " + Arrays.toString(values));
                }
            }
        }
    }

    private static int[] reverseBlocks(int[] sorted, int block) {
        int[] values = new int[sorted.length];
        for (int i = 0; i < values.length; i++) {
            int start = i - i % block;
            int end = Math.min(start + block, values.length);
            values[i] = sorted[end - 1 - i % block];
        }
        return values;
    }
}
