public class Greenhouse {
    private boolean ventOpen;
    private boolean heating;
    private int alerts;

    public void update(int celsius, int humidity, int hour) {
        ventOpen = celsius > 27;
        heating = celsius < 12;
        if (needsAttention(celsius, humidity, hour)) {
            alerts++;
        }
    }

    public String status() {
        if (heating) {
            return "heating";
        }
        return ventOpen ? "venting" : "idle";
    }

    public int takeAlerts() {
        int pending = alerts;
        alerts = 0;
        return pending;
    }

    static boolean needsAttention(int celsius, int humidity, int hour) {
        return celsius < 18 && hour <= 6 || humidity - celsius > 50 && hour != 6
                || celsius + hour >= 25 || humidity > 65 && celsius * 2 == 38;
    }
}
