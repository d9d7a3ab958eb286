public class EditDistanceTest {
    public static void main(String[] args) {
        check("", "", 0);
        check("cart", "cart", 0);
        check("cart", "cat", 1);
        check("cart", "art", 1);
        check("cart", "dart", 1);
        check("stone", "tones", 2);
        check("oak", "", 3);
        check("oak", "elm", 3);
        check("ab", "ba", 2);
        check("unblurred", "red", 6);
        check("xxxxxabc", "abcyy", 7);
        check("kitten", "sitting", 3);
        check("intention", "execution", 5);
    }

    private static void check(String one, String other, int expected) {
        int forth = EditDistance.between(one, other);
        int back = EditDistance.between(other, one);
        if (forth != expected || back != expected) {
            throw new AssertionError("between '" + one + "' and '" + other + "': " + forth + ", and back " + back);
        }
    }
}
