public final class ColourTheme {
    public static ColourTheme harbour() {
        return new ColourTheme(142, 187, 96, 203, 178, 61, 159, 214, 183);
    }

    private final int[] channels;

    ColourTheme(int... channels) {
        if (channels.length % 3 != 0) {
            throw new IllegalArgumentException("A colour has three channels");
        }
        this.channels = channels.clone();
    }

    public int size() {
        return channels.length / 3;
    }

    public String hex(int colour) {
        StringBuilder text = new StringBuilder("#");
        for (int i = 0; i < 3; i++) {
            text.append(String.format("%02x", channels[colour * 3 + i]));
        }
        return text.toString();
    }

    public double brightness(int colour) {
        int at = colour * 3;
        return 0.299 * channels[at] + 0.587 * channels[at + 1] + 0.114 * channels[at + 2];
    }

    public ColourTheme inverted() {
        int[] opposite = new int[channels.length];
        for (int i = 0; i < opposite.length; i++) {
            opposite[i] = 255 - channels[i];
        }
        return new ColourTheme(opposite);
    }

    public int darkest() {
        int darkest = 0;
        for (int colour = 1; colour < size(); colour++) {
            if (brightness(colour) < brightness(darkest)) {
                darkest = colour;
            }
        }
        return darkest;
    }
}
