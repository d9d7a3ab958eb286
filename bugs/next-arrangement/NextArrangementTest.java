import java.util.ArrayList;
import java.util.List;

public class NextArrangementTest {
    public static void main(String[] args) {
        for (String letters : List.of("", "a", "aa", "abc", "aabb", "acegk", "aabbbc")) {
            List<String> words = new ArrayList<>();
            arrange("", letters, words);
            words.add(null);
            for (int i = 0; i + 1 < words.size(); i++) {
                String next = NextArrangement.after(words.get(i));
                if (next == null ? words.get(i + 1) != null : !next.equals(words.get(i + 1))) {
                    throw new AssertionError("after(" + words.get(i) + ") gave " + next);
                }
            }
        }
    }

    /** Adds each distinct arrangement of the sorted letters `rest`, in dictionary order. */
    private static void arrange(String prefix, String rest, List<String> words) {
        if (rest.isEmpty()) {
            words.add(prefix);
        }
        for (int i = 0; i < rest.length(); i++) {
            if (rest.indexOf(rest.charAt(i)) == i) {
                arrange(prefix + rest.charAt(i), rest.substring(0, i) + rest.substring(i + 1), words);
            }
        }
    }
}
