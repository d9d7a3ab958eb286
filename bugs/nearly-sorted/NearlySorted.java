import java.util.PriorityQueue;

public class NearlySorted {
    public static void sort(int[] values, int reach) {
        PriorityQueue<Integer> waiting = new PriorityQueue<>();
        int read = 0;
        int headStart = reach;
        while (read < headStart) {
            waiting.add(values[read++]);
        }
        for (int write = 0; write < values.length; write++) {
            if (read < values.length) {
                waiting.add(values[read++]);
            }
            values[write] = waiting.remove();
        }
    }
}
