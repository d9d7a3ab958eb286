import java.util.Arrays;

public class CoinChangeTest {
    public static void main(String[] args) {
        int[][] purses = {{}, {1}, {7}, {5, 2}, {1, 3, 4}, {9, 6, 20}, {4, 10}, {11, 3, 7}};
        for (int[] coins : purses) {
            for (int amount = 0; amount <= 45; amount++) {
                int fewest = CoinChange.fewestCoins(coins.clone(), amount);
                if (fewest != tryEveryCount(coins, 0, amount)) {
                    throw new AssertionError(amount + " from " + Arrays.toString(coins) + " gave " + fewest);
                }
            }
        }
    }

    private static int tryEveryCount(int[] coins, int index, int amount) {
        if (index == coins.length) {
            return amount == 0 ? 0 : -1;
        }
        int best = -1;
        for (int count = 0; count * coins[index] <= amount; count++) {
            int others = tryEveryCount(coins, index + 1, amount - count * coins[index]);
            if (others >= 0 && (best < 0 || count + others < best)) {
                best = count + others;
            }
        }
        return best;
    }
}
