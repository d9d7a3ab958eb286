public class BestStretch {
    public static int bestGain(int[] changes) {
        int level = 0;
        int base = 0;
        int best = 0;
        for (int change : changes) {
            level += change;
            base = level;
            if (level - base > best) {
                best = level - base;
            }
        }
        return best;
    }
}
