import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

public class WordFilter {
    static final Set<String> STOP_WORDS = Set.of(
            "the", "with", "about", "from", "and", "that", "which", "into",
            "but", "over", "their", "than", "for", "under", "upon", "its");

    private final Map<String, Integer> counts = new TreeMap<>();

    public void read(String text) {
        for (String word : text.toLowerCase(Locale.ROOT).split("[^a-z]+")) {
            if (!word.isEmpty() && !STOP_WORDS.contains(word)) {
                counts.merge(word, 1, Integer::sum);
            }
        }
    }

    public int count(String word) {
        return counts.getOrDefault(word, 0);
    }

    public List<String> atLeast(int times) {
        List<String> frequent = new ArrayList<>();
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            if (entry.getValue() >= times) {
                frequent.add(entry.getKey());
            }
        }
        return frequent;
    }

    public double share(String word) {
        int total = 0;
        for (int count : counts.values()) {
            total += count;
        }
        return total == 0 ? 0 : (double) count(word) / total;
    }

    public void forget(String word) {
        counts.remove(word);
    }

    public void clear() {
        counts.clear();
    }
}
