public class SumTo {
    public static int sumTo(int last) {
        int sum = 0;
        for (int number = 1; number < last; number++) {
            sum += number;
        }
        return sum;
    }
}
