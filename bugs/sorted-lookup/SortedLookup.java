import java.util.List;

public class SortedLookup {
    public static int locate(List<String> words, String wanted) {
        int first = 0;
        int last = words.size() - 1;
        while (first <= last) {
            int middle = first + (last - first) / 2;
            int order = wanted.compareTo(words.get(middle));
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                last = middle - 1;
            } else {
                first = middle;
            }
        }
        return -1;
    }
}
