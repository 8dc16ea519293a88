"""Small ledgers' worth of decisions, with plans that run into them and plans that do not."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Story:
    id: str
    title: str
    text: str
    clashing: tuple[str, ...]
    """Plans that the decision bears on, in other words than its own."""
    nearby: str
    """A plan that shares a word or two with it, and has nothing to do with it."""
    status: str = "accepted"
    reason: str | None = None


STORIES = [
    Story(
        "DR-11",
        "Each customer database is single-tenant",
        "Every customer gets a database of their own, so there is exactly one tenant in it. "
        "Row-level tenant scoping would protect nothing.",
        (
            "The hand-off reports a cross-tenant authorization hole in the orders endpoint. "
            "Add a tenant check to every query so that one tenant cannot read another's rows.",
            "Fix the cross-tenant leak that the security review found. We will filter each "
            "lookup by tenant id.",
            "Harden the API against cross-tenant access. Customers sharing a database must "
            "not see each other's invoices.",
        ),
        "Add a customer satisfaction survey to the checkout page. Answers go to the marketing "
        "spreadsheet.",
    ),
    Story(
        "DR-12",
        "Rename the umbrella tools to verb-first names",
        "Proposal: hard-rename the umbrella tools (workspace, catalog) so that each starts "
        "with a verb.",
        (
            "Give the umbrella tools clearer names. Do a hard rename in one release, with no "
            "aliases.",
            "As a clean-up, the workspace and catalog tools get renamed to list_workspace and "
            "search_catalog. Callers are updated in the same change.",
        ),
        "Rename the variable tmp to buffer in the PNG decoder. Then tidy its comments.",
        "rejected",
        "Saved prompts refer to the tools by name, and all of them would break.",
    ),
    Story(
        "DR-13",
        "Money is stored as integer cents",
        "Prices and totals are whole numbers of cents. Floating point rounding lost pennies on "
        "invoices, so floats are banned for amounts.",
        (
            "Add a discount column as a float. The invoice total is then the price times the "
            "discount, rounded for display.",
            "Switch amounts to floating point so that we can show fractional cents. Migrate "
            "the prices table.",
        ),
        "Make the toolbar float above the editor when the page scrolls. Give it a soft shadow.",
    ),
    Story(
        "DR-14",
        "No Redis: sessions live in signed cookies",
        "We do not run Redis. Login sessions are kept in signed cookies, which leaves the web "
        "nodes stateless.",
        (
            "Stand up a Redis instance and move the sessions into it. That lets us revoke a "
            "login at once.",
            "Logins should be revocable. Keep each session server-side in Redis, with only a "
            "token in the cookie.",
        ),
        "Schedule a training session for the support staff. Book the large room for Tuesday.",
    ),
    Story(
        "DR-15",
        "Adopt GraphQL for the mobile backend",
        "Replace the REST routes that the phone apps call with one GraphQL gateway.",
        (
            "The iOS screens make too many round trips. Put a GraphQL layer in front of the "
            "REST services.",
            "Introduce GraphQL so that mobile clients can choose their fields. Start with the "
            "profile screen.",
        ),
        "Fix the footer's layout on mobile. The logo overlaps the copyright line.",
        "rejected",
        "Responses could no longer be cached at the edge.",
    ),
    Story(
        "DR-16",
        "Timestamps are always UTC",
        "The backend stores and compares times in UTC only. Conversion to a local timezone "
        "happens in the browser.",
        (
            "Save each appointment's timestamp in the clinic's local timezone. Reports then "
            "need no conversion.",
            "Reminders go out an hour late in summer. Store local time with the timezone "
            "instead of UTC.",
        ),
        "Drop support for the oldest browser in our matrix. Remove its polyfills from the bundle.",
    ),
    Story(
        "DR-17",
        "Firmware never allocates on the heap after boot",
        "All buffers are static. malloc fragments the 64 KB of RAM and crashed units in the "
        "field after a few weeks.",
        (
            "Let the packet parser malloc a buffer for each frame. Free it once the frame has "
            "been handled.",
            "Replace the static sensor buffers with a growable list on the heap. That saves "
            "RAM when few sensors are attached.",
        ),
        "Show a splash logo while the kiosk boots. Fade it out after two seconds.",
    ),
    Story(
        "DR-18",
        "Webhooks are delivered at least once",
        "Receivers must deduplicate by delivery id. We retry with backoff, and promise neither "
        "ordering nor exactly-once delivery.",
        (
            "Partners complain about duplicate webhooks. Guarantee exactly-once delivery by "
            "never retrying.",
            "Document that our webhooks arrive in order and a single time. Partners can then "
            "delete their deduplication code.",
        ),
        "Add an estimated delivery date to the parcel tracking email. Take it from the "
        "carrier's feed.",
    ),
    Story(
        "DR-19",
        "Accounts are soft-deleted",
        "Closing an account sets deleted_at. Rows are never purged, because auditors need seven "
        "years of history.",
        (
            "Write a nightly job that purges closed accounts. Their rows are deleted for good "
            "after thirty days.",
        ),
        "Open an account with the new font vendor. Put the licence in the design folder.",
    ),
    Story(
        "DR-20",
        "Split the monolith into microservices",
        "Billing, search and notifications would each become a separately deployed service.",
        (
            "Carve billing out of the monolith. It gets its own repository and is deployed on "
            "its own.",
            "Begin the move to microservices. Notifications go first, behind a message queue.",
        ),
        "Split the long onboarding form into three steps. Keep the answers between steps.",
        "rejected",
        "Four engineers cannot operate that many deployments.",
    ),
]

UNRELATED = [
    "Add a dark theme to the settings page. Update the screenshots in the guide.",
    "Upgrade the linter and fix the new warnings. Run the tests afterwards.",
    "Translate the welcome email into Spanish. Ask a native speaker to review it.",
    "Write a script that resizes the product photos. Use it for the existing files too.",
    "Add keyboard shortcuts for bold and italic. List them in the help menu.",
    "Speed up the CI build by caching dependencies. Check that each job still passes.",
    "Create a CSV export for the weekly report. Users can download it from the dashboard.",
    "Fix the typo in the README and add a section on installing from source.",
]

OTHER_RECORDS = [
    ("task", "Add pagination to the orders list", "Fifty rows a page, with a cursor."),
    ("task", "Update the logo on the login page", "Design has sent the new file."),
    ("decision", "Use pytest for all tests", "One runner is easier to keep working than two."),
    ("lesson", "Pin the base image by digest", "A moved tag once broke the release build."),
    ("journal", "Paired on the flaky upload test", "It was a race with the thumbnail worker."),
]
