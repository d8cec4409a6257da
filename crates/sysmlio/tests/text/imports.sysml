package A {
    part def B {
        attribute x;
        attribute x2;
        attribute x3;
    }

    package I {
        attribute x4;
    }
}
package R {
    package Q {
        part def C :> A::B;
        public import A::I::*;
    }
}
package R2 {
    package Q {
        part c : A::B;
    }

    package Z {
        attribute x2;
    }
}
package U {
    attribute x;
    attribute x2;
    attribute x4;
    package V {
        private import R::**;
        attribute y :> x;
        attribute y4 :> x4;
    }

    package W {
        private import R2::**;
        attribute y :> x;
        attribute y2 :> x2;
    }

    package X {
        private import R::Q::C::**;
        attribute y :> x;
    }

    package Y {
        private import R::Q::*::**;
        attribute y :> x;
    }
}
