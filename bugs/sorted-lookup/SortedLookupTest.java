import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;

public class SortedLookupTest {
    public static void main(String[] args) {
        List<String> words = new ArrayList<>();
        for (int size = 0; size <= 24; size++) {
            for (int number = 100; number <= 150; number++) {
                String wanted = "w" + number;
                int index = SortedLookup.locate(List.copyOf(words), wanted);
                if (index != words.indexOf(wanted)) {
                    throw new AssertionError("locate(" + words + ", " + wanted + ") gave " + index);
                }
            }
            words.add("w" + (101 + 2 * size));
        }
        if (SortedLookup.locate(new Numbered(), "w1876543") != 876_543) {
            throw new AssertionError("wrong index among a million words");
        }
    }

    /** A million words, of which a logarithmic search reads few. */
    private static final class Numbered extends AbstractList<String> {
        private int reads;

        @Override
        public String get(int index) {
            if (++reads > 100) {
                throw new AssertionError("read more than 100 of a million words");
            }
            return "w" + (1_000_000 + index);
        }

        @Override
        public int size() {
            return 1_000_000;
        }
    }
}
