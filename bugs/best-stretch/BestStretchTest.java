import java.util.Arrays;
import java.util.Random;

public class BestStretchTest {
    public static void main(String[] args) {
        Random random = new Random(12);
        for (int round = 0; round < 300; round++) {
            int[] changes = random.ints(round % 13, -9, 10).toArray();
            int expected = 0;
            for (int start = 0; start < changes.length; start++) {
                for (int end = start, sum = 0; end < changes.length; end++) {
                    sum += changes[end];
                    expected = Math.max(expected, sum);
                }
            }
            int gain = BestStretch.bestGain(changes.clone());
            if (gain != expected) {
                throw new AssertionError("bestGain(" + Arrays.toString(changes) + ") gave " + gain);
            }
        }
    }
}
