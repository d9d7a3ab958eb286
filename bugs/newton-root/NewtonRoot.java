public class NewtonRoot {
    public static long floorRoot(long number) {
        if (number < 2) {
            return number;
        }
        long guess = number;
        while (true) {
            long quotient = number / guess;
            long better = guess + quotient;
            if (better >= guess) {
                return guess;
            }
            guess = better;
        }
    }
}
