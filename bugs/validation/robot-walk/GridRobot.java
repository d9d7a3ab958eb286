public class GridRobot {
    public GridRobot patrol() {
        return north(6).east(4).south(2).west(1).north(7).east(3)
                .south(5).north(4).west(8).south(3).north(2);
    }

    private int x;
    private int y;
    private int travelled;

    public GridRobot north(int steps) {
        return move(0, steps);
    }

    public GridRobot south(int steps) {
        return move(0, -steps);
    }

    public GridRobot east(int steps) {
        return move(steps, 0);
    }

    public GridRobot west(int steps) {
        return move(-steps, 0);
    }

    private GridRobot move(int right, int up) {
        x += right;
        y += up;
        travelled += Math.abs(right) + Math.abs(up);
        return this;
    }

    public int distanceFromHome() {
        return Math.abs(x) + Math.abs(y);
    }

    public boolean needsCharging() {
        return travelled + distanceFromHome() > 400;
    }

    public void dock() {
        move(-x, -y);
        travelled = 0;
    }

    @Override
    public String toString() {
        return "(" + x + ", " + y + ")";
    }
}
