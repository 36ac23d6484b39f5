case class Trip(city: String, days: Int) {
  var seats: Int = 2
  lazy val brochure: String = { Trips.brochures += 1; city * days }
}

class Agency {
  def quote(trip: Trip, discount: (String, Int), stops: LazyList[Int]): Int = trip.days * 80 - discount._2
}

object Trips {
  var brochures = 0

  def main(arguments: Array[String]): Unit = {
    var stopsPlanned = 0
    val stops = LazyList.continually { stopsPlanned += 1; stopsPlanned }
    val agency = new Agency
    for (days <- 1 to 50) println(agency.quote(Trip("Lima", days), ("spring", 5), stops))
    println(s"${brochures + stopsPlanned} lazy values forced")
  }
}
