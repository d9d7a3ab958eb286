public class LoopFinder {
    public static class Link {
        public Link next;
    }

    public static boolean hasLoop(Link head) {
        Link marker = head;
        Link runner = head;
        int steps = 0;
        int lap = 1;
        while (runner.next != null) {
            runner = runner.next;
            steps++;
            if (runner == marker) {
                return true;
            }
            if (steps == lap) {
                marker = runner;
                lap *= 2;
                steps = 0;
            }
        }
        return false;
    }
}
