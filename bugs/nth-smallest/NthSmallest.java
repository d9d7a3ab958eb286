import java.util.Arrays;

public class NthSmallest {
    public static int select(int[] values, int rank) {
        int[] pool = values;
        int wanted = rank;
        while (true) {
            int pivot = pool[pool.length / 2];
            int[] smaller = Arrays.stream(pool).filter(v -> v < pivot).toArray();
            int[] larger = Arrays.stream(pool).filter(v -> v > pivot).toArray();
            int ties = pool.length - smaller.length - larger.length;
            if (wanted < smaller.length) {
                pool = smaller;
            } else if (wanted < smaller.length + ties) {
                return pivot;
            } else {
                wanted -= smaller.length;
                pool = larger;
            }
        }
    }
}
