package unblur.harness;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Runs work on a thread of its own, and counts only the time that this thread got or slept. */
final class Watch {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int POLL_MILLIS = 20;
    /** Holds the deepest recursion that Meter can miss, however large the JIT makes its frames. */
    private static final long STACK_BYTES = 32L << 20;

    private final Thread thread;
    private long cpuMillis;
    private long sleptMillis;

    Watch(Runnable work) {
        thread = new Thread(null, work, "watched", STACK_BYTES);
        thread.start();
    }

    /** Waits until the work has ended, which gives true, or has used this much time in all. */
    boolean endsWithin(long limitMillis) {
        while (thread.isAlive() && millis() < limitMillis) {
            try {
                thread.join(POLL_MILLIS);
                cpuMillis = Math.max(cpuMillis, cpuNanos() / 1_000_000);
                sleptMillis += thread.getState() == Thread.State.RUNNABLE ? 0 : POLL_MILLIS;
            } catch (InterruptedException | OutOfMemoryError disturbed) {
                // The work has filled the heap, and will be told so itself.
            }
        }
        return !thread.isAlive();
    }

    long millis() {
        return cpuMillis + sleptMillis;
    }

    @SuppressWarnings("deprecation") // Its replacement needs Java 19.
    private long cpuNanos() {
        return THREADS.getThreadCpuTime(thread.getId());
    }
}
