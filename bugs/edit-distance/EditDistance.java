public class EditDistance {
    public static int between(String from, String to) {
        int[] previous = new int[to.length() + 1];
        for (int column = 0; column <= to.length(); column++) {
            previous[column] = column;
        }
        for (int row = 0; row < from.length(); row++) {
            int[] current = new int[to.length() + 1];
            current[0] = row;
            for (int column = 0; column < to.length(); column++) {
                boolean same = from.charAt(row) == to.charAt(column);
                int replace = previous[column] + (same ? 0 : 1);
                int delete = previous[column + 1] + 1;
                int insert = current[column] + 1;
                current[column + 1] = Math.min(replace, Math.min(delete, insert));
            }
            previous = current;
        }
        return previous[to.length()];
    }
}
