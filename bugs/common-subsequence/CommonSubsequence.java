public class CommonSubsequence {
    public static String longest(String left, String right) {
        int[][] lengths = new int[left.length() + 1][right.length() + 1];
        for (int i = 1; i <= left.length(); i++) {
            for (int j = 1; j <= right.length(); j++) {
                if (left.charAt(i - 1) == right.charAt(j - 1)) {
                    lengths[i][j] = lengths[i - 1][j - 1] + 1;
                } else {
                    lengths[i][j] = Math.max(lengths[i - 1][j], lengths[i][j - 1]);
                }
            }
        }
        StringBuilder shared = new StringBuilder();
        int i = left.length();
        int j = right.length();
        while (lengths[i][j] > 0) {
            if (lengths[i][j] == lengths[i - 1][j]) {
                i--;
            } else if (lengths[i][j] == lengths[i][j - 1]) {
                j--;
            } else {
                i--;
                j--;
                shared.append(left.charAt(i));
            }
        }
        return shared.toString();
    }
}
