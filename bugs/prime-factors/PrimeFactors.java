import java.util.ArrayList;
import java.util.List;

public class PrimeFactors {
    public static List<Integer> of(int number) {
        List<Integer> primes = new ArrayList<>();
        int rest = number;
        while (rest > 1) {
            int prime = rest;
            primes.add(prime);
            rest /= prime;
        }
        return primes;
    }

    static int leastDivisor(int number) {
        for (int trial = 2; trial <= number / trial; trial++) {
            if (number % trial == 0) {
                return trial;
            }
        }
        return number;
    }
}
