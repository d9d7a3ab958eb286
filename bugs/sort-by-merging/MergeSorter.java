import java.util.Arrays;

public class MergeSorter {
    public static void sort(int[] values) {
        sortRange(values, 0, values.length);
    }

    private static void sortRange(int[] values, int start, int end) {
        if (end - start < 2) {
            return;
        }
        int split = (start + end) / 2;
        sortRange(values, start, split);
        sortRange(values, split + 1, end);
        merge(values, start, split, end);
    }

    private static void merge(int[] values, int start, int split, int end) {
        int[] front = Arrays.copyOfRange(values, start, split);
        int taken = 0;
        int back = split;
        int write = start;
        while (taken < front.length) {
            if (back < end && values[back] < front[taken]) {
                values[write++] = values[back++];
            } else {
                values[write++] = front[taken++];
            }
        }
    }
}
