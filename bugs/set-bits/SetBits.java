public class SetBits {
    public static int count(long word) {
        int total = 0;
        long rest = word;
        while (rest != 0) {
            long lowest = rest | -rest;
            rest -= lowest;
            total++;
        }
        return total;
    }
}
