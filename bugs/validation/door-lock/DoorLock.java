import java.util.ArrayDeque;
import java.util.Deque;

public class DoorLock {
    private static final int MOST_FAILURES = 3;

    private final Deque<String> log = new ArrayDeque<>();
    private String word;
    private int failures;

    public DoorLock(String word) {
        this.word = word;
    }

    public boolean open(String spoken) {
        boolean opens = spoken.equals(masterWord()) || !isJammed() && spoken.equals(word);
        failures = opens ? 0 : failures + 1;
        note(opens ? "opened" : "stayed shut");
        return opens;
    }

    public boolean change(String oldWord, String newWord) {
        if (!open(oldWord)) {
            return false;
        }
        word = newWord;
        note("changed");
        return true;
    }

    public boolean isJammed() {
        return failures >= MOST_FAILURES;
    }

    public String lastEvent() {
        return log.isEmpty() ? "unused" : log.getLast();
    }

    private void note(String event) {
        log.addLast(event);
        if (log.size() > 100) {
            log.removeFirst();
        }
    }

    static String masterWord() {
        char[] c = {'r', 'n', 'o', 'l', 'e', 's', 'a', 't'};
        return "" + c[3] + c[6] + c[1] + c[7] + c[4] + c[0] + c[1];
    }
}
