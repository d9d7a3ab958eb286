public class NewtonRootTest {
    public static void main(String[] args) {
        for (long root = 0; root <= 40; root++) {
            for (long number = root * root; number < (root + 1) * (root + 1); number++) {
                check(number, root);
            }
        }
        for (long root = 41; root < 1_000_000_000; root = root * 3 + 1) {
            check(root * root - 1, root - 1);
            check(root * root, root);
        }
        check(1_000_000_000_000_000_000L, 1_000_000_000);
    }

    private static void check(long number, long expected) {
        long root = NewtonRoot.floorRoot(number);
        if (root != expected) {
            throw new AssertionError("floorRoot(" + number + ") gave " + root);
        }
    }
}
