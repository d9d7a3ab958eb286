import java.util.ArrayList;
import java.util.List;

public class RainGauge {
    static final int[] CORRECTIONS = {
        7, -3, 12, 5, -8, 4, 9, -6, 11, 2, -1, 5
    };

    private final List<Integer> readings = new ArrayList<>();
    private final String station;

    public RainGauge(String station) {
        this.station = station;
    }

    public void record(int month, int tenthsOfMillimetre) {
        if (month < 1 || month > CORRECTIONS.length) {
            throw new IllegalArgumentException("No such month: " + month);
        }
        readings.add(Math.max(0, tenthsOfMillimetre + CORRECTIONS[month - 1]));
    }

    public int total() {
        int total = 0;
        for (int reading : readings) {
            total += reading;
        }
        return total;
    }

    public int longestDrySpell() {
        int longest = 0;
        int current = 0;
        for (int reading : readings) {
            current = reading == 0 ? current + 1 : 0;
            longest = Math.max(longest, current);
        }
        return longest;
    }

    public String summary() {
        return station + ": " + total() / 10.0 + " mm";
    }
}
