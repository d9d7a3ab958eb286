public class LargestTest {
    public static void main(String[] args) {
        expect(9, 3, 9, 4);
        expect(7, 7);
        expect(-2, -2, -8, -5);
        expect(6, 1, 2, 6);
    }

    private static void expect(int largest, int... numbers) {
        if (Largest.largest(numbers) != largest) {
            throw new AssertionError("expected " + largest);
        }
    }
}
