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
    }
}
