public class FirstOccurrence {
    public static int indexOf(int[] sorted, int key) {
        int start = 0;
        int remaining = sorted.length;
        while (remaining > 0) {
            int half = remaining / 2;
            int probe = start + half;
            if (sorted[probe] <= key) {
                start = probe + 1;
                remaining -= half + 1;
            } else {
                remaining = half;
            }
        }
        boolean found = start < sorted.length && sorted[start] == key;
        return found ? start : -1;
    }
}
