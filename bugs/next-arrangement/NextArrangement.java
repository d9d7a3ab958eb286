public class NextArrangement {
    public static String after(String word) {
        char[] letters = word.toCharArray();
        int pivot = letters.length - 2;
        while (pivot >= 0 && letters[pivot] >= letters[pivot + 1]) {
            pivot--;
        }
        if (pivot < 0) {
            return null;
        }
        int successor = letters.length - 1;
        while (letters[successor] < letters[pivot]) {
            successor--;
        }
        swap(letters, pivot, successor);
        for (int i = pivot + 1, j = letters.length - 1; i < j; i++, j--) {
            swap(letters, i, j);
        }
        return new String(letters);
    }

    private static void swap(char[] letters, int i, int j) {
        char held = letters[i];
        letters[i] = letters[j];
        letters[j] = held;
    }
}
