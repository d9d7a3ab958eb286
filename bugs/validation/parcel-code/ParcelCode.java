import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class ParcelCode {
    static final Pattern TRACKING_CODE = Pattern.compile(
            "([A-Z]{2})-?([0-9]{4}(?:-[0-9]{4})?)([A-Z]+)?");

    private final String service;
    private final String serial;

    private ParcelCode(String service, String serial) {
        this.service = service;
        this.serial = serial;
    }

    public static Optional<ParcelCode> parse(String text) {
        Matcher matcher = TRACKING_CODE.matcher(text.trim().toUpperCase(Locale.ROOT));
        if (!matcher.matches()) {
            return Optional.empty();
        }
        return Optional.of(new ParcelCode(matcher.group(1), matcher.group(2)));
    }

    public boolean isExpress() {
        return service.startsWith("E");
    }

    public String lastDigits() {
        return serial.substring(serial.length() - 4);
    }

    @Override
    public String toString() {
        return service + "-" + serial;
    }
}
