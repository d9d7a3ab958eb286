import java.util.List;

public class CommonSubsequenceTest {
    public static void main(String[] args) {
        check("", "", 0);
        check("abc", "", 0);
        check("abc", "xyz", 0);
        check("planet", "paint", 4);
        check("window", "wow", 3);
        check("token", "token", 5);
        check("aaaa", "aa", 2);
        check("abcd", "dcba", 1);
        check("abcbdab", "bdcaba", 4);
        check("zebra crossing", "bracing", 7);
        check("xmjyauz", "mzjawxu", 4);
    }

    private static void check(String one, String other, int length) {
        for (String found : List.of(CommonSubsequence.longest(one, other), CommonSubsequence.longest(other, one))) {
            if (found.length() != length || !occursIn(found, one) || !occursIn(found, other)) {
                throw new AssertionError("'" + one + "' and '" + other + "' gave '" + found + "'");
            }
        }
    }

    private static boolean occursIn(String part, String whole) {
        int matched = 0;
        for (char letter : whole.toCharArray()) {
            if (matched < part.length() && part.charAt(matched) == letter) {
                matched++;
            }
        }
        return matched == part.length();
    }
}
