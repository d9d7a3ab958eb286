public class SetBitsTest {
    public static void main(String[] args) {
        for (long word = -300; word <= 300; word++) {
            check(word);
        }
        for (int shift = 0; shift < 64; shift++) {
            check(1L << shift);
            check(0x5DEECE66DL << shift);
            check(-1L >>> shift);
        }
    }

    private static void check(long word) {
        int counted = SetBits.count(word);
        if (counted != Long.bitCount(word)) {
            throw new AssertionError("count(" + word + ") gave " + counted);
        }
    }
}
