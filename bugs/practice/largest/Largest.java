public class Largest {
    public static int largest(int[] numbers) {
        int best = numbers[0];
        for (int number : numbers) {
            if (number < best) {
                best = number;
            }
        }
        return best;
    }
}
