package org.brokercast.model.capture;

import org.brokercast.model.workload.Payload;

/** The sizes and times of some messages. */
class Series {
    final Bins bins = new Bins();
    long count;
    long retained;
    double first = Double.POSITIVE_INFINITY;
    double last = Double.NEGATIVE_INFINITY;
    int largest;
    private int smallest = Integer.MAX_VALUE;
    private double sum;
    private double squares;

    void add(double seconds, int bytes, boolean retain) {
        count++;
        bins.add(seconds, 1);
        retained += retain ? 1 : 0;
        first = Math.min(first, seconds);
        last = Math.max(last, seconds);
        smallest = Math.min(smallest, bytes);
        largest = Math.max(largest, bytes);
        sum += bytes;
        squares += (double) bytes * bytes;
    }

    final void addAll(Series other) {
        count += other.count;
        bins.addAll(other.bins);
        retained += other.retained;
        first = Math.min(first, other.first);
        last = Math.max(last, other.last);
        smallest = Math.min(smallest, other.smallest);
        largest = Math.max(largest, other.largest);
        sum += other.sum;
        squares += other.squares;
    }

    final double span() {
        return Math.max(0, last - first);
    }

    /** A uniform range with the same mean, and with as much of the spread as fits between the smallest and the largest. */
    final Payload payload() {
        double mean = Math.min(Payload.MOST_BYTES, sum / count);
        double half = Math.sqrt(3 * Math.max(0, squares / count - mean * mean));
        half = Math.min(half, Math.min(mean - smallest, Math.min(largest, Payload.MOST_BYTES) - mean));
        int both = (int) Math.round(2 * mean);
        int low = Math.min(both / 2, (int) Math.round(mean - Math.max(0, half)));
        return new Payload(low, Math.min(Payload.MOST_BYTES, both - low));
    }
}
