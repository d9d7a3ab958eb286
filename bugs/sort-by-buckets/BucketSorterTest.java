import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class BucketSorterTest {
    public static void main(String[] args) {
        Random random = new Random(2);
        for (int round = 0; round < 200; round++) {
            List<Integer> values = new ArrayList<>();
            while (values.size() < round % 12) {
                values.add(random.nextInt(90) - 30);
            }
            int width = 1 + random.nextInt(15);
            List<Integer> sorted = BucketSorter.sort(new ArrayList<>(values), width);
            if (!values.stream().sorted().toList().equals(sorted)) {
                throw new AssertionError("sort(" + values + ", " + width + ") gave " + sorted);
            }
        }
    }
}
