import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

public class BucketSorter {
    public static List<Integer> sort(List<Integer> values, int width) {
        List<Integer> ordered = new ArrayList<>();
        if (values.isEmpty()) {
            return ordered;
        }
        int least = Collections.min(values);
        int span = Collections.max(values) - least;
        List<List<Integer>> buckets = new ArrayList<>();
        while (buckets.size() <= span / width) {
            buckets.add(new ArrayList<>());
        }
        for (int value : values) {
            int offset = value - least;
            buckets.get(offset / width).add(offset);
        }
        for (List<Integer> bucket : buckets) {
            Collections.sort(bucket);
            ordered.addAll(bucket);
        }
        return ordered;
    }
}
