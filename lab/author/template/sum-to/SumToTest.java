public class SumToTest {
    public static void main(String[] args) {
        for (int last = 0; last <= 20; last++) {
            int sum = SumTo.sumTo(last);
            if (sum != last * (last + 1) / 2) {
                throw new AssertionError("sumTo(" + last + ") gave " + sum);
            }
        }
    }
}
