package org.brokercast.check.result;

/**
 * What a user can change about a check. The command line and the JUnit API each put it in their own terms: as a sentence,
 * unless it says otherwise here.
 */
public enum CheckRemedy {
    /** More scenarios, or a longer budget. */
    MORE_EVIDENCE,
    /** Topics that the broker's ACL allows. */
    TOPIC_PREFIX,
    ALL_AREAS,
    /** All areas, and the forbidden packets by name, for a broker that is given by URL. */
    ALL_AREAS_AND_ERRORS,
    /** The bare setting that names the area of forbidden packets. */
    ERRORS,
    /** The bare setting that makes a broker keep its state. */
    DURABLE
}
