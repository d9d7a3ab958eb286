public class LoopFinderTest {
    public static void main(String[] args) {
        for (int length = 0; length <= 20; length++) {
            for (int target = -1; target < length; target++) {
                check(length, target);
            }
        }
        check(3000, -1);
        check(3000, 1700);
    }

    /** The last link points back at link number `target`, or nowhere if that is -1. */
    private static void check(int length, int target) {
        LoopFinder.Link[] links = new LoopFinder.Link[length + 1];
        for (int i = length - 1; i >= 0; i--) {
            links[i] = new LoopFinder.Link();
            links[i].next = links[i + 1];
        }
        if (target >= 0) {
            links[length] = links[target];
            links[length - 1].next = links[target];
        }
        String list = length + " links, the last pointing at " + target;
        if (LoopFinder.hasLoop(links[0]) != (target >= 0)) {
            throw new AssertionError("wrong answer for " + list);
        }
        for (int i = 0; i < length; i++) {
            if (links[i].next != links[i + 1]) {
                throw new AssertionError("changed the list of " + list);
            }
        }
    }
}
