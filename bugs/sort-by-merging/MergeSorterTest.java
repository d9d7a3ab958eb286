import java.util.Arrays;
import java.util.Random;

public class MergeSorterTest {
    public static void main(String[] args) {
        Random random = new Random(13);
        for (int length = 0; length < 70; length++) {
            int[] values = random.ints(length, -25, 25).toArray();
            int[] sorted = values.clone();
            MergeSorter.sort(sorted);
            if (!Arrays.equals(sorted, Arrays.stream(values).sorted().toArray())) {
                throw new AssertionError(Arrays.toString(values) + " became " + Arrays.toString(sorted));
            }
        }
    }
}
