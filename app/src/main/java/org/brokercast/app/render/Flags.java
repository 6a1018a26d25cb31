package org.brokercast.app.render;

import org.brokercast.model.Setting;

/** Words the settings that the modules below mention as the command line's flags. All text for a user passes through here. */
public final class Flags {
    private static final Setting.Wording WORDING = (setting, value) -> ("--" + setting.words() + " " + value).strip();

    private Flags() {}

    /** The text, with {@code --deadline} for each mention of {@link Setting#DEADLINE}, and so on. */
    public static String in(String text) {
        return WORDING.apply(text);
    }
}
