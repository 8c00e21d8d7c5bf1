from django.contrib import admin

from accounts.admin.common.columns import admin_url
from tests.support.admin import office


def test_the_menu_leads_to_every_list(cast):
    browser = office(cast.admin)
    menu = browser.get("/admin/accounts/user/").context["sidebar_navigation"]
    links = {item["link"] for group in menu for item in group["items"]}
    assert links >= {admin_url(model._meta.label_lower, "changelist") for model in admin.site._registry}
    assert "Change thresholds" in browser.get("/admin/accounts/house/", follow=True).text


def test_the_menu_leads_with_the_dashboard_and_the_roles_own_work(cast):
    for role, first in [("cashier", "Players"), ("compliance", "Alerts"), ("finance", "Revenue")]:
        menu = office(getattr(cast, role)).get("/admin/").context["sidebar_navigation"]
        titles = [item["title"] for group in menu for item in group["items"]]
        assert titles[:2] == ["Dashboard", first]
        assert len(titles) == len(set(titles))
        assert ("Alerts" in titles) == ("Alert thresholds" in titles) == (role == "compliance")
