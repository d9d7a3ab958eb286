import java.util.Arrays;

public class CoinChange {
    private static final int IMPOSSIBLE = Integer.MAX_VALUE;

    public static int fewestCoins(int[] coins, int amount) {
        int[] fewest = new int[amount + 1];
        Arrays.fill(fewest, IMPOSSIBLE);
        fewest[0] = 0;
        for (int sum = 1; sum <= amount; sum++) {
            for (int coin : coins) {
                int rest = sum - coin;
                if (rest >= 0) {
                    fewest[sum] = Math.min(fewest[sum], fewest[rest] + 1);
                }
            }
        }
        return fewest[amount] == IMPOSSIBLE ? -1 : fewest[amount];
    }
}
