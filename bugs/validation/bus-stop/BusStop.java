import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

public class BusStop {
    static final int[] DEPARTURES = {5, 18, 34, 47, 64, 78, 97, 112, 130, 141};

    private final String name;
    private final int minutesFromDepot;
    private int delay;

    public BusStop(String name, int minutesFromDepot) {
        this.name = name;
        this.minutesFromDepot = minutesFromDepot;
    }

    public void reportDelay(int minutes) {
        delay = Math.max(0, minutes);
    }

    public List<Integer> arrivals() {
        List<Integer> arrivals = new ArrayList<>();
        for (int departure : DEPARTURES) {
            arrivals.add(departure + minutesFromDepot + delay);
        }
        return arrivals;
    }

    public OptionalInt waitFrom(int now) {
        for (int arrival : arrivals()) {
            if (arrival >= now) {
                return OptionalInt.of(arrival - now);
            }
        }
        return OptionalInt.empty();
    }

    public String display(int now) {
        OptionalInt wait = waitFrom(now);
        if (wait.isEmpty()) {
            return name + ": no more buses today";
        }
        return name + ": " + wait.getAsInt() + " min";
    }
}
