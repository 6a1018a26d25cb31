package org.brokercast.check.oracle;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.ObjectUtils;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Countdown;
import org.jspecify.annotations.Nullable;

/**
 * The delays and expiries that run during one play. Nobody outside the broker knows when exactly one began, so it runs out
 * within a span. Its start is taken from before the packet was sent, and its end from after the broker answered. A slow broker
 * thus widens the span, and is never early or late for being slow. Only a wait may overlap the span; any other step that does
 * ends the play without a verdict.
 */
public final class Timers {
    /** Brokers commonly count in whole seconds, and look at their timers once a second. */
    public static final Duration EARLY = Duration.ofSeconds(1);

    private static final Duration LATE = Duration.ofSeconds(2);

    /** A wait does not end just before a span begins, since the next step could then not be judged. */
    private static final Duration MARGIN = Duration.ofMillis(300);

    private final Countdown clock = new Countdown(Duration.ZERO);
    private final List<Timer> running = new ArrayList<>();
    private final List<Moment> unconfirmed = new ArrayList<>();
    private Moment moment = new Moment(Duration.ZERO);
    private boolean waiting;

    /** When the broker saw something, in time since the play began. */
    static final class Moment {
        final Duration earliest;

        /** Unknown until the broker has answered. */
        @Nullable
        Duration latest;

        Moment(Duration earliest) {
            this.earliest = earliest;
        }
    }

    /** One delay or expiry. */
    public final class Timer {
        private final Moment start = moment;
        private final Duration length;
        private final @Nullable Rule silent;
        private final Runnable opening;
        private final Runnable over;
        private boolean open;

        private Timer(Duration length, @Nullable Rule silent, Runnable opening, Runnable over) {
            this.length = length;
            this.silent = silent;
            this.opening = opening;
            this.over = over;
        }

        private Duration earliest() {
            return start.earliest.plus(length).minus(EARLY);
        }

        private Optional<Duration> latest(Function<Rule, Duration> deadline) {
            return Optional.ofNullable(start.latest)
                    .map(began -> began.plus(length)
                            .plus(LATE)
                            .plus(silent == null ? Duration.ZERO : deadline.apply(silent)));
        }

        public void cancel() {
            running.remove(this);
        }
    }

    Duration now() {
        return clock.spent();
    }

    /** The moment of what is happening now. */
    Moment moment() {
        return moment;
    }

    /** Comes before a step sends anything. */
    public void stepBegins() {
        begin(now());
    }

    private void begin(Duration earliest) {
        moment = new Moment(earliest);
        unconfirmed.add(moment);
    }

    /** The broker has by now seen all that happened. */
    public void confirm() {
        unconfirmed.forEach(begun -> begun.latest = now());
        unconfirmed.clear();
    }

    /**
     * Starts a timer at the present moment.
     *
     * @param silent the rule that it serves, if the broker sends nothing when it runs out. That rule's deadline is then waited too
     * @param opening runs as soon as it may have run out
     * @param over runs when it surely has
     */
    public Timer start(Duration length, @Nullable Rule silent, Runnable opening, Runnable over) {
        Timer timer = new Timer(length, silent, opening, over);
        running.add(timer);
        return timer;
    }

    /** Whether a timer may have run out during a step that is no wait. */
    public boolean overlapped() {
        return !waiting && next(now()).isPresent();
    }

    /** Comes before anything is judged. */
    public void advance() {
        for (Optional<Timer> next = next(now()); next.isPresent(); next = next(now())) {
            if (!waiting) {
                throw PlayEnded.tooSlow();
            }
            next.get().open = true;
            begin(next.get().earliest());
            next.get().opening.run();
        }
    }

    private Optional<Timer> next(Duration until) {
        return running.stream()
                .filter(timer -> !timer.open && timer.earliest().compareTo(until) <= 0)
                .min(Comparator.comparing(Timer::earliest));
    }

    /**
     * Lets the time pass, and sees each timer through that may run out meanwhile.
     *
     * @param deadline how long the broker gets for each rule
     * @param listen handles what the clients hear for a while
     * @param settle waits for what the timers made due
     */
    public void pass(Duration time, Function<Rule, Duration> deadline, Consumer<Duration> listen, Runnable settle) {
        waiting = true;
        Duration end = now().plus(time);
        do {
            awaitSpans(end, deadline, listen);
            List<Timer> ended = running.stream()
                    .filter(timer -> timer.open && timer.start.latest != null)
                    .toList();
            running.removeAll(ended);
            ended.forEach(timer -> timer.over.run());
            confirm();
            if (running.stream().noneMatch(timer -> timer.open)) {
                settle.run();
            }
        } while (running.stream().anyMatch(timer -> timer.open)
                || next(now().plus(MARGIN)).isPresent());
        waiting = false;
    }

    private void awaitSpans(Duration end, Function<Rule, Duration> deadline, Consumer<Duration> listen) {
        while (true) {
            advance();
            Duration horizon = running.stream()
                    .filter(timer -> timer.open)
                    .flatMap(timer -> timer.latest(deadline).stream())
                    .reduce(ObjectUtils.max(end, now()), ObjectUtils::max);
            Optional<Duration> opening = next(horizon.plus(MARGIN)).map(Timer::earliest);
            if (opening.isEmpty() && horizon.compareTo(now()) <= 0) {
                return;
            }
            listen.accept(opening.orElse(horizon).minus(now()));
        }
    }
}
