"""An administrator brings players in, and finance approves."""

from playwright.sync_api import expect

from accounts import imports
from accounts.models import User
from tests.browser.conftest import PHONE
from tests.browser.looks import assert_accessible
from tests.support.cast import balance

FILE = """Members of the old club
Login;Full name;Born;Guthaben;Excluded until;Notes
ann;José Muñoz;03/04/1980;1.200,50;;likes tea
bob;Bob Lee;05/06/1975;30;2099-06-30;
"""


def test_a_file_is_matched_previewed_approved_and_applied(cast, visit):
    # Empty rows make it larger than any other request may be.
    content = (FILE + (" " * 1000 + "\n") * 300).encode("cp1252")
    page = visit(cast.admin, "/admin/accounts/playerimport/add/")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "members.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Read the file").click()
    page.get_by_label("Guthaben").select_option("Opening balance")
    page.get_by_role("button", name="Match columns").click()
    expect(page.get_by_role("region", name="Errors")).to_contain_text("4 March 1980 or 3 April 1980")
    expect(page.get_by_role("link", name="Ask for approval")).to_have_count(0)
    errors = page.request.get(page.url.replace("change", "errors")).text()
    assert "\n3,date_of_birth,'03/04/1980' is ambiguous" in errors

    page.get_by_role("link", name="Match columns").click()
    page.get_by_label("Date of birth: order").select_option("Day, month, year")
    page.get_by_role("button", name="Match columns").click()
    expect(page.get_by_role("row", name="José Muñoz")).to_contain_text("3 Apr 1980")
    assert_accessible(page)
    page.get_by_role("link", name="Ask for approval").click()
    page.get_by_label("Reason").fill("The old club's members")
    page.get_by_role("button", name="Ask for approval").click()
    expect(page.get_by_text("This waits for a second person")).to_be_visible()

    phone = visit(cast.finance, "/admin/", PHONE)
    phone.get_by_role("link", name="2 players, with opening balances of $1,230.50").click()
    phone.get_by_role("link", name="Approve", exact=True).click()
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("A job now carries it out")).to_be_visible()

    page.reload()
    expect(page.get_by_role("progressbar", name="Progress")).to_be_attached()
    imports.run_waiting()
    expect(page.get_by_text("2 players were imported, with $1,230.50")).to_be_visible()
    assert balance(User.objects.named("ann")) == "1200.50"
