from rest_framework.routers import SimpleRouter

from compliance.api.audits import AuditsView
from compliance.api.exclusions import ExclusionsView
from compliance.api.findings import FindingsView

router = SimpleRouter(trailing_slash=False)
router.register("audits", AuditsView)
router.register("findings", FindingsView)
router.register("exclusions", ExclusionsView)

urlpatterns = router.urls
